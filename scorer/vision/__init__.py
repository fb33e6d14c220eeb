"""From a photo to named cards."""
