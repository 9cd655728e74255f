"""The history's report and its views."""
