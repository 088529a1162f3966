from tests.support.calls import finish_job, start_job

# Takes far longer than any test waits.
SLOW = {"deck": {"ranks": 13}, "rules": {"pickup": "shuffle_in"}}


def deck(ranks, suits):
    return {"deck": {"ranks": ranks, "suits": suits}}


def analyse(api, **setup):
    return finish_job(api, start_job(api, "analyses", **setup))
