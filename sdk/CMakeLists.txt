add_library(ordkit_sdk INTERFACE)
target_link_libraries(ordkit_sdk INTERFACE ordkit::interfaces)
ordkit_publish(ordkit_sdk sdk)
