from app.api.pagination import Page
from app.api.routing import make_router
from app.setups.schemas import Preset, RuleOption
from warroom import OPTIONS, PRESETS

router = make_router("/v1", tag="Games")


@router.get("/presets")
async def list_presets() -> Page[Preset]:
    """Every named rule set, with its options. They fit on one page."""
    presets = [
        Preset(name=name, description=preset.description, rules=preset.rules.to_json())
        for name, preset in PRESETS.items()
    ]
    return Page(items=presets, next=None)


@router.get("/rule-options")
async def list_rule_options() -> Page[RuleOption]:
    """Every rule option, with its values and its labels, to build a form from. They fit on one page."""
    return Page(items=[RuleOption.of(option) for option in OPTIONS.values()], next=None)
