"""The kinds of edit, in the order in which they are tried. Each is one module."""

from context_doctor.features.fix.kinds import copy, repair

KINDS = (
    repair.KIND,
    copy.KIND,
)
