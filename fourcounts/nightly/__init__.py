"""What an unattended run watches for, and how it tells someone."""
