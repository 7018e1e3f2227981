# Lets `target`, and whatever links it, include the headers in `folder` as "`prefix`/...". Each
# target gets an include root of its own, so that no other folder can be reached through it.
function(lbm3d_publish_headers target folder prefix)
  set(root ${PROJECT_BINARY_DIR}/headers/${target})
  get_filename_component(parent ${root}/${prefix} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${folder} ${root}/${prefix} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
endfunction()

# The library of src/`name`, whose interface is include/lbm3d/`name`.
function(lbm3d_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.c)
  add_library(${name} STATIC ${sources})
  lbm3d_publish_headers(${name} ${PROJECT_SOURCE_DIR}/include/lbm3d/${name} lbm3d/${name})
  target_link_libraries(${name} PUBLIC ${module_USES} PRIVATE ${module_PRIVATE})
endfunction()
