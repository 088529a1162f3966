"""A comparison as a kind of job. Its stored request is a simulation's, with `variants` in full."""

from app.comparisons.schemas import Comparison
from app.jobs.job_type import Chunked, JobType
from app.schemas import Json
from app.simulations import job as simulation
from warroom.series.indexed import Series
from warroom.series.paired import Side, add_sides, differences, dump_sides, load_sides, play_sides


def as_simulations(request: Json) -> dict[str, Json]:
    """By name, the stored request of each variant as a simulation of its own."""
    return {
        variant["name"]: request
        | {"setup": {field: variant.get(field, base) for field, base in request["setup"].items()}}
        for variant in request["variants"]
    }


def _plan(request: Json) -> list[Series]:
    return [simulation.series_of(alone) for alone in as_simulations(request).values()]


def _first_chunk(series: list[Series]) -> int:
    return min(map(simulation.first_chunk, series)) // len(series)


def _present(request: Json, sides: list[Side], final: bool) -> Json:
    from_first = [None, *differences(sides, exact=final and request["exhaustive"])]
    variants = [
        {
            "name": name,
            "setup": alone["setup"],
            "result": simulation.present(alone, side.tally, final),
            "difference": difference,
        }
        for (name, alone), side, difference in zip(
            as_simulations(request).items(), sides, from_first, strict=True
        )
    ]
    return {"final": final, "variants": variants}


COMPARISON = JobType(
    name="comparison",
    plural="comparisons",
    schema=Comparison,
    show=Comparison.show,
    work=Chunked[list[Series], list[Side]](
        plan=_plan,
        first_chunk=_first_chunk,
        compute=play_sides,
        merge=add_sides,
        dump=dump_sides,
        load=load_sides,
        present=_present,
        games_per_index=len,
    ),
)
