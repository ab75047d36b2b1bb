ordkit_add_plugin(tpe tpe.cpp LINK ordkit_cuts ordkit_tpe)
