from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import ContextDep, PathId
from app.api.downloads import Download
from app.api.routing import make_router
from app.games.routes import PLAYS
from app.simulations.exports import service
from app.simulations.exports.schemas import MEDIA_TYPES, ExportOptions

router = make_router("/v1/simulations", tag="Simulations")

_FILE = {
    "description": "A row for each game, by index unless sorted.",
    "content": {kind: {"schema": {"type": "string", "format": "binary"}} for kind in MEDIA_TYPES.values()},
}


@router.get("/{id}/games", response_class=Response, responses={200: _FILE, **PLAYS})
def export_games(
    context: ContextDep, simulation_id: PathId, options: Annotated[ExportOptions, Query()]
) -> Response:
    """A row for each game below `completed`, played again as it is sent.

    The columns are `index`, `status`, `winner`, `turns`, `wars`, `deepest_war`, `cycle_start`,
    `cycle_length`, and seat 1's `top_cards` and `strength` (the sum of its values) at the deal.
    `columns` can also ask for `won_by`, `low_point`, `cards_laid`, `lead_changes`, `decided_at`,
    `short_wars`, `cycle` and the `deal`. A cell that does not apply is empty, or null.
    """
    export = service.prepare_export(context, simulation_id, options)
    return Download(
        service.stream_export(context, export),
        media_type=MEDIA_TYPES[options.format],
        name=f"games-{simulation_id}.{options.format}",
        context=context,
    )
