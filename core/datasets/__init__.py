"""Labelled posts: public sets by name, and users' own tables."""
