"""Two shuffled hands under `shuffle_in`, solved with no stored matrix. See docs/internals/solvers.md."""

from warroom.setup.options import ANY, Support

MOST_CARDS = 64  # in play; the preconditioner grows as the fourth power of their number

SUPPORTED = Support(
    "The solver for shuffled hands",
    {
        "face_down": [int],
        "short_hand": ["card_stands", "last_card", "shorten", "lose", "draw"],
        "pickup": ["shuffle_in"],
        "war_players": ["tied", "all"],  # which are the same for two players
        "leftover": ANY,
        "futures": ANY,
        "max_turns": [int],
        "ranking": ANY,
        "suit_order": ANY,
    },
)
