"""The declaration of each stage: what it reads, what it has made, and what it runs."""
