"""`flang-py`: Flang's driver, with our passes between its front end and its back end."""
