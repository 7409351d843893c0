"""What `grade.py` and `nbgrader_config.py` add to nbgrader."""
