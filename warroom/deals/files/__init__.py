"""Deal files: bytes are decoded, cut into lines and tried in every layout. See docs/deals.md."""

from warroom.deals.files.choosing import DealFile, Top, read_deal
from warroom.deals.files.layouts import Layout

__all__ = ["DealFile", "Layout", "Top", "read_deal"]
