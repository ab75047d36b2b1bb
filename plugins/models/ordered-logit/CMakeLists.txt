ordkit_add_plugin(ordered-logit ordered_logit.cpp proportional_odds.cpp TUNED UNITY LINK ordkit::linear)
