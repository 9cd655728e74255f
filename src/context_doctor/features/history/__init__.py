"""What many sessions carried and used, whichever host ran them."""
