if(TARGET found::xgboost)
  ordkit_add_plugin_library(ordkit_boosting booster.cpp ensemble.cpp UNITY
    LINK found::xgboost nlohmann_json::nlohmann_json)
else()
  message(STATUS "Without XGBoost: boost and ordinal-boost are left out")
endif()
