"""The user's DSH configuration, read without starting the host."""

from context_doctor.hosts.dsh.config.profile import Profile, load_profile
from context_doctor.hosts.dsh.config.rows import Row
from context_doctor.hosts.dsh.config.script import Script

__all__ = ["Profile", "Row", "Script", "load_profile"]
