from app.api.routing import make_router
from app.paging import Page
from app.setups import service
from app.setups.schemas import Preset

router = make_router("/v1/presets", tag="Games")


@router.get("")
async def list_presets() -> Page[Preset]:
    """Every named rule set, with its options. They fit on one page."""
    return Page(items=service.list_presets(), next=None)
