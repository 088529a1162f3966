"""A comparison as a type of job. Its stored request is a simulation's, with `variants` and `sweep`."""

from app.comparisons.schemas import Comparison
from app.jobs.job_type import Chunked, JobType
from app.simulations.job import sequence_of
from warroom.batch.paired import (
    PairedTally,
    add_paired,
    differences,
    dump_paired,
    first_chunk,
    load_paired,
    play_paired,
)
from warroom.batch.played import PlayedGames
from warroom.batch.sequence import GameSequence
from warroom.batch.summary import summarise
from warroom.results.base import Json


def sequence_of_variant(request: Json, variant: Json) -> GameSequence:
    return sequence_of(
        request | {"setup": {name: variant.get(name, base) for name, base in request["setup"].items()}}
    )


def all_sequences(request: Json) -> list[GameSequence]:
    return [sequence_of_variant(request, variant) for variant in request["variants"]]


def played_variants(request: Json, paired: list[PairedTally], games: int) -> list[PlayedGames]:
    return [one.played(each.tally, games) for one, each in zip(all_sequences(request), paired, strict=True)]


def _present(request: Json, paired: list[PairedTally], final: bool) -> Json:
    runs = played_variants(request, paired, request["games"])
    variants = [
        {
            "name": variant["name"],
            "setup": run.setup.to_json(),
            "result": summarise(run, request["seconds_per_turn"]),
            "difference": difference,
        }
        for variant, run, difference in zip(request["variants"], runs, differences(runs, paired), strict=True)
    ]
    return {"final": final, "variants": variants}


COMPARISON = JobType(
    name="comparison",
    plural="comparisons",
    schema=Comparison,
    show=Comparison.show,
    work=Chunked[list[GameSequence], list[PairedTally]](
        plan=all_sequences,
        first_chunk=first_chunk,
        compute=play_paired,
        merge=add_paired,
        dump=dump_paired,
        load=load_paired,
        present=_present,
        games_per_index=len,
    ),
)
