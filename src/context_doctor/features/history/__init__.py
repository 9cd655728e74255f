"""What many sessions carried and used, whichever host ran them."""

MIN_DAYS = 7  # How long an item must have been sent before it can be called unused.
