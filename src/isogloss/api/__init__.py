"""The Python twin of each command, exported as `isogloss.<command>`."""
