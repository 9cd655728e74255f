"""What each request carries, and what was left out."""
