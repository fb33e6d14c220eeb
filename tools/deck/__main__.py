"""Remakes the card drawings, the icon, the raster deck and the sample round."""

from tools.deck.files import write_deck
from tools.deck.sample import write_sample

write_deck()
write_sample()
