"""What a feed tells the person at the camera, and the doubts that only a feed can have."""

import numpy as np

from scorer.problems import N_, Problem
from scorer.vision.doubts import warning_at

SEARCHING = Problem("searching", N_("Point the camera at the pile."))
READING = Problem("reading", N_("Reading the cards. Hold still when you have shown them all."))
UNSURE = Problem("unsure", N_("Some cards are not clear yet. Tilt the camera a little, or move closer."))
LOCKED = Problem("locked", N_("The pile is read."))
LOST = Problem("lost", N_("Too fast. Go back to the cards that were read, and move slowly."))
OTHER_PILE = Problem("other-pile", N_("These cards are already another player's. Move on to the next pile."))
BEGUN_AGAIN = Problem("begun-again", N_("The camera lost its place and began again. Show the whole pile."))

CARDS_DROPPED = Problem(
    "cards-dropped",
    N_("The camera lost its place, and cards that it saw before are left out. Check that none is missing."),
)
UNSTEADY = Problem("unsteady", N_("The reading had not settled. Check that every card is there, once."))

_GO_ON = (
    N_("Show more to the left."),
    N_("Show more at the top."),
    N_("Show more to the right."),
    N_("Show more at the bottom."),
)


def go_on(point: np.ndarray, size: np.ndarray) -> Problem:
    """Leads the camera toward a point in or beyond a frame of `size`."""
    return Problem("go-on", _GO_ON[int(np.argmin([*point, *(size - point)]))])


def cut_off(corners: np.ndarray) -> Problem:
    template = N_(
        "This card was cut off by the edge of the picture. Check that the pile does not go on there."
    )
    return warning_at("cut-off", template, corners)


def open_end(corners: np.ndarray) -> Problem:
    template = N_("The camera did not see past this card. Check that the pile ends there.")
    return warning_at("open-end", template, corners)


def beside_glare(corners: np.ndarray) -> Problem:
    return warning_at("glare", N_("Glare lay beside this card. Check that it hid no other."), corners)


def far_apart(corners: np.ndarray) -> Problem:
    template = N_("This card lies far from the others. Check that it belongs to this pile.")
    return warning_at("far-apart", template, corners)
