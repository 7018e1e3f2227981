include(GNUInstallDirs)
set(shared ${CMAKE_INSTALL_DATADIR}/lbm3d)

# On a cluster, MPI and HDF5 lie outside the loader's own folders.
set_target_properties(lbm3d PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lbm3d)
install(DIRECTORY inputs DESTINATION ${shared} PATTERN *.out EXCLUDE)
install(DIRECTORY tools/validation DESTINATION ${shared}/tools PATTERN __pycache__ EXCLUDE)
install(FILES tools/render_flow.py tools/render_scene.py tools/render_surfaces.py tools/sweep_results.py
  DESTINATION ${shared}/tools)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN lbm3d.1 EXCLUDE)
install(FILES docs/lbm3d.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# A relative link, so that the whole prefix can move.
function(install_link folder name target)
  file(RELATIVE_PATH relative /${folder} /${target})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  file(CREATE_LINK ${relative} ${PROJECT_BINARY_DIR}/links/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${name} DESTINATION ${folder})
endfunction()

# The shared folder is laid out as the checkout is, so the tools find the program and the cases.
install_link(${shared} lbm3d ${CMAKE_INSTALL_BINDIR}/lbm3d)
install(PROGRAMS tools/ahmed_body tools/benchmark tools/resume.sbatch tools/vessel
  DESTINATION ${shared}/tools)
foreach(tool plot render roofline sweep validate)
  install(PROGRAMS tools/${tool} DESTINATION ${shared}/tools)
  install_link(${CMAKE_INSTALL_BINDIR} lbm3d-${tool} ${shared}/tools/${tool})
  install_link(${CMAKE_INSTALL_MANDIR}/man1 lbm3d-${tool}.1 ${CMAKE_INSTALL_MANDIR}/man1/lbm3d.1)
endforeach()

# A package is for other machines, so cpack first rebuilds the kernels for every GPU.
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_COMMANDS
  "\"${CMAKE_COMMAND}\" -DLBM3D_ALL_GPUS=ON \"${PROJECT_BINARY_DIR}\""
  "\"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" --target lbm3d --parallel 4")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The lbm3d project" CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "lattice Boltzmann flow solver for CPUs, GPUs and clusters")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It simulates the incompressible flow that a short case file describes,\n\
and writes forces, probes and fields for ParaView.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, python3, python3-h5py, python3-matplotlib, python3-numpy, python3-scipy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview, python3-paraview, xvfb, xauth, libgl1-mesa-dri")
include(CPack)
