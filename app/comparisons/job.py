"""A comparison as a type of job. Its stored request is a simulation's, with `variants` and `sweep`."""

from app.comparisons.schemas import Comparison
from app.jobs.job_type import Chunked, JobType
from app.simulations.job import series_of
from warroom.batch.indexed import Series
from warroom.batch.paired import (
    Side,
    add_sides,
    differences_of,
    dump_sides,
    first_chunk,
    load_sides,
    play_sides,
)
from warroom.results.base import Json


def series_of_variant(request: Json, variant: Json) -> Series:
    return series_of(
        request | {"setup": {name: variant.get(name, base) for name, base in request["setup"].items()}}
    )


def all_series(request: Json) -> list[Series]:
    return [series_of_variant(request, variant) for variant in request["variants"]]


def _present(request: Json, sides: list[Side], final: bool) -> Json:
    series, games = all_series(request), request["games"]
    from_first = differences_of(series, sides, games=games)
    variants = [
        {
            "name": variant["name"],
            "setup": one.setup.to_json(),
            "result": one.summarise(side.tally, games=games, seconds_per_turn=request["seconds_per_turn"]),
            "difference": difference,
        }
        for variant, one, side, difference in zip(request["variants"], series, sides, from_first, strict=True)
    ]
    return {"final": final, "variants": variants}


COMPARISON = JobType(
    name="comparison",
    plural="comparisons",
    schema=Comparison,
    show=Comparison.show,
    work=Chunked[list[Series], list[Side]](
        plan=all_series,
        first_chunk=first_chunk,
        compute=play_sides,
        merge=add_sides,
        dump=dump_sides,
        load=load_sides,
        present=_present,
        games_per_index=len,
    ),
)
