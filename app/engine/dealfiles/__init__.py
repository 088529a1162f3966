"""Deal files: bytes are decoded, cut into lines and tried in every layout. See docs/deals.md."""

from app.engine.dealfiles.choosing import DealFile, read_deal
from app.engine.dealfiles.layouts import Layout

__all__ = ["DealFile", "Layout", "read_deal"]
