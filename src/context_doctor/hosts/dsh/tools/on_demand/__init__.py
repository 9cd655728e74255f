"""Tools on demand: what our plugin takes out of a request, and what that saves."""
