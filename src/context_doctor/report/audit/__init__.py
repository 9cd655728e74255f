"""The audit's report and its views."""
