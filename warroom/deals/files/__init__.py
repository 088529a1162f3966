"""Deal files: bytes are decoded, cut into lines and tried in every layout. See docs/deals.md."""

from warroom.deals.files.choosing import DealFile, DealFileWarning, Top, read_deal
from warroom.deals.files.layouts import Layout

__all__ = ["DealFile", "DealFileWarning", "Layout", "Top", "read_deal"]
