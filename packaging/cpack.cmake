# CPack reads this for each kind of package. cmake/Bundle.cmake describes the components.

set(ENV{GPUSEM_PACKAGING} 1)
if(CPACK_GENERATOR STREQUAL DEB)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  set(CPACK_INSTALL_CMAKE_PROJECTS)
  foreach(component gpusem nvidia linked)
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build}" gpusem ${component} /)
  endforeach()
  list(APPEND CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/deb-depends.cmake")
endif()
