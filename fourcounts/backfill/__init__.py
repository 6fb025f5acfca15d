"""What a new reference version changed, and what that did to each model."""
