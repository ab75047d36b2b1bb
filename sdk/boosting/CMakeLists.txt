if(NOT TARGET found::xgboost)
  message(STATUS "Without XGBoost: boost and ordinal-boost are left out")
  return()
endif()

# By path, since a project that finds ordkit has none of the targets that this build found.
ordkit_add_family(boosting LINK "${ORDKIT_xgboost_LIBRARY}")
target_include_directories(ordkit_boosting SYSTEM PRIVATE "${ORDKIT_xgboost_INCLUDE_DIR}"
  $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
