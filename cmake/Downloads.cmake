# What the build needs from elsewhere, fetched once into build/cache or the folder named by CRTHEAP_CACHE.

set(CRTHEAP_CACHE "${PROJECT_SOURCE_DIR}/build/cache")
if(DEFINED ENV{CRTHEAP_CACHE})
    file(TO_CMAKE_PATH "$ENV{CRTHEAP_CACHE}" CRTHEAP_CACHE)
endif()

# Downloads a Debian source package into <folder> through private apt lists, leaving the system's untouched.
function(crtheap_apt_source package folder)
    file(MAKE_DIRECTORY "${folder}/sources" "${folder}/lists/partial")
    file(GLOB lists /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources)
    foreach(list IN LISTS lists)
        file(READ "${list}" text)
        if(text MATCHES "(/debian|/ubuntu|mirror\\+file)")
            string(REGEX REPLACE "(^|\n)(Types: *)?deb([ \n])" "\\1\\2deb-src\\3" text "${text}")
            cmake_path(GET list FILENAME name)
            file(WRITE "${folder}/sources/${name}" "${text}")
        endif()
    endforeach()
    set(apt apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=${folder}/sources"
        -o "Dir::State::lists=${folder}/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    execute_process(COMMAND ${apt} update OUTPUT_QUIET ERROR_QUIET)
    execute_process(COMMAND ${apt} source --download-only ${package} WORKING_DIRECTORY "${folder}"
        OUTPUT_QUIET ERROR_QUIET)
    file(REMOVE_RECURSE "${folder}/sources" "${folder}/lists")
endfunction()

# crtheap_fetch_source(<variable> <package> DEBIAN <archive glob> URL <url> SHA256 <hash> PATTERNS <glob>...)
#
# Sets <variable> to a source tree, of which only PATTERNS are unpacked. The archive is the distribution's, which apt
# verifies, if it has one that matches DEBIAN, or else upstream's.
function(crtheap_fetch_source variable package)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "DEBIAN;URL;SHA256" PATTERNS)
    set(folder "${CRTHEAP_CACHE}/${package}")
    file(LOCK "${folder}.lock" GUARD FUNCTION)
    if(NOT EXISTS "${folder}/complete")
        message(STATUS "Fetching the source of ${package}")
        find_program(CRTHEAP_APT_GET apt-get)
        if(CRTHEAP_APT_GET)
            crtheap_apt_source(${package} "${folder}")
        endif()
        file(GLOB archive "${folder}/${arg_DEBIAN}")
        if(NOT archive)
            cmake_path(GET arg_URL FILENAME name)
            set(archive "${folder}/upstream-${name}")
            file(DOWNLOAD "${arg_URL}" "${archive}" TLS_VERIFY ON EXPECTED_HASH SHA256=${arg_SHA256})
        endif()
        file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}" PATTERNS ${arg_PATTERNS})
        file(TOUCH "${folder}/complete")
    endif()
    file(GLOB tree "${folder}/${package}-*")
    set(${variable} "${tree}" PARENT_SCOPE)
endfunction()

# Sets <variable> to a folder with Microsoft's x64 runtime and MSVC-built python, tclsh, zstd and openssl, or to
# nothing when they cannot be had.
function(crtheap_fetch_microsoft variable)
    set(folder "${CRTHEAP_CACHE}/microsoft")
    file(LOCK "${folder}.lock" GUARD FUNCTION)
    find_program(CRTHEAP_MICROMAMBA micromamba)
    if(CRTHEAP_MICROMAMBA AND NOT EXISTS "${folder}/complete")
        message(STATUS "Fetching Microsoft's runtime and MSVC-built programs from conda-forge")
        file(REMOVE_RECURSE "${folder}")
        execute_process(COMMAND "${CRTHEAP_MICROMAMBA}" create --yes --quiet --prefix "${folder}" --platform win-64
                --override-channels --channel conda-forge vc14_runtime ucrt python=3.14 tk=8.6 zstd openssl
            RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
        if(failed)
            message(WARNING "micromamba failed:\n${log}")
        else()
            file(TOUCH "${folder}/complete")
        endif()
    endif()
    if(EXISTS "${folder}/complete")
        set(${variable} "${folder}" PARENT_SCOPE)
    endif()
endfunction()
