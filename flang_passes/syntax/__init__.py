"""From text to a module and back."""
