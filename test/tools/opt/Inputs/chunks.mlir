func.func private @first()
// -----

func.func private @b(?)
// -----
// ----
func.func private @third()
// ----- func.func private @c(?)
