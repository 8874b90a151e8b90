# shellcheck shell=bash disable=SC2154
# libraries.sh - the libraries that each target's program carries. Adding one is adding a row:
#
#     library SYSTEMS SOURCE DEV RECIPE...
#
# Linux takes the archive and headers from DEV, Debian's binary package. The others run RECIPE in
# Debian's source package SOURCE, as does Linux where DEV is `-`. It installs into $prefix, with a
# file for pkg-config.

libraries() {
    library linux linux linux-libc-dev # newer system calls than glibc 2.28 came with
    library all libuv1 libuv1-dev build_libuv
    library all jansson libjansson-dev with_cmake -DJANSSON_BUILD_DOCS=0 -DJANSSON_EXAMPLES=0 \
        -DJANSSON_WITHOUT_TESTS=1
    library all utf8proc libutf8proc-dev with_cc libutf8proc utf8proc.h -DUTF8PROC_STATIC utf8proc.c
    library all pcre2 libpcre2-dev build_pcre2
    library all nettle nettle-dev build_nettle
    library all gumbo-parser libgumbo-dev build_gumbo
    library all zlib zlib1g-dev build_zlib
    library all sqlite3 libsqlite3-dev build_sqlite
    library all curl libcurl4-openssl-dev build_curl
    library windows,linux-arm64 check - build_check
    library linux brotli libbrotli-dev
    library linux libzstd libzstd-dev
    library all expat - build_expat # Debian's archive needs glibc 2.36
}

# pkg_config_file NAME CFLAGS LIBS
pkg_config_file() {
    local version
    version=$(dpkg-parsechangelog -S Version | sed -E 's/^[0-9]+://; s/^([0-9.]*[0-9]).*/\1/')
    printf '%s\n' "Name: $1" "Description: $1" "Version: $version" "libdir=$prefix/lib" \
        "Cflags: -I$prefix/include $2" "Libs: -L$prefix/lib $3" >"$prefix/lib/pkgconfig/$1.pc"
}

# with_cc NAME HEADERS FLAGS SOURCES is for a library that needs no configuring. Users get FLAGS too.
# shellcheck disable=SC2016,SC2086
with_cc() {
    mkdir objects
    printf '%s\n' $4 | xargs -P "$jobs" -I {} sh -c \
        '"$CC" $CFLAGS '"$3"' -c "$0" -o "objects/$(basename "$0").o"' {}
    "$AR" rcs archive.a objects/*.o
    mv archive.a "$prefix/lib/lib${1#lib}.a"
    cp $2 "$prefix/include"
    pkg_config_file "$1" "$3" "-l${1#lib}"
}

cmake_configure() {
    cmake -S . -B out -G Ninja -DCMAKE_SYSTEM_NAME="$cmake_system" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_SYSTEM_PROCESSOR="$cpu" -DCMAKE_AR="$AR" -DCMAKE_RANLIB="$RANLIB" \
        -DCMAKE_OSX_SYSROOT= -DCMAKE_INSTALL_NAME_TOOL=true -DCMAKE_FIND_ROOT_PATH="$prefix" \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DBUILD_SHARED_LIBS=0 \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_TESTING=0 "$@"
}

with_cmake() {
    cmake_configure "$@"
    cmake --build out --target install
}

# Its own installation would build the shared library too.
build_libuv() {
    local libraries=
    cmake_configure
    cmake --build out --target uv_a
    cp out/libuv_a.a "$prefix/lib/libuv.a"
    cp -R include/* "$prefix/include"
    [ "$system" != windows ] || libraries='-lpsapi -liphlpapi -luserenv -lws2_32'
    pkg_config_file libuv '' "-luv $libraries"
}

# Some pages fail its assertions, which tenon survives. Without them it would go on in disorder.
build_gumbo() {
    CFLAGS="$CFLAGS -UNDEBUG" with_cc gumbo 'src/gumbo.h src/tag_enum.h' '' 'src/*.c'
}

# It takes today's macOS for the classic one, which had no fdopen.
build_zlib() {
    CFLAGS="$CFLAGS -DHAVE_UNISTD_H -Dfdopen=fdopen" with_cc zlib 'zlib.h zconf.h' '' '*.c'
}

build_pcre2() {
    with_cmake -DPCRE2_SUPPORT_JIT=1 -DPCRE2_BUILD_{PCRE2GREP,TESTS}=0 -DPCRE2_STATIC_PIC=1
    pkg_config_file libpcre2-8 -DPCRE2_STATIC -lpcre2-8
}

# A Mac gets only SHA-256 and base64, and in C, since nothing here could run its assembly language.
build_nettle() {
    local options=(--host="$triple" --prefix="$prefix" --disable-{shared,public-key,documentation})
    if [ "$system" = macos ]; then
        ./configure "${options[@]}" --disable-{fat,assembler}
        options=(nettle_OBJS="$(echo {sha256{,-compress},write-be32,base64-{en,de}code}.o)")
    else
        ./configure "${options[@]}" --disable-openssl
        options=()
    fi
    make -j "$jobs" "${options[@]}" libnettle.a install-headers
    cp libnettle.a "$prefix/lib"
    pkg_config_file nettle '' -lnettle
}

# macOS has its own SQLite and libcurl, so it takes only their headers.
build_sqlite() {
    local features=(-DSQLITE_{ENABLE_FTS5,OMIT_LOAD_EXTENSION,ENABLE_MATH_FUNCTIONS})
    # The amalgamation is made by programs that run here.
    env -u CC -u CFLAGS ./configure --disable-tcl --enable-fts5
    if [ "$system" = macos ]; then
        make sqlite3.h
        cp sqlite3.h "$prefix/include"
        pkg_config_file sqlite3 '' ''
    else
        make sqlite3.c
        with_cc sqlite3 sqlite3.h "${features[*]}" sqlite3.c
    fi
}

# Schannel is Windows' own TLS, and trusts the system's certificates.
build_curl() {
    if [ "$system" = macos ]; then
        cp -R include/curl "$prefix/include"
        pkg_config_file libcurl '' ''
    else
        with_cmake -DCURL_USE_SCHANNEL=1 -DHTTP_ONLY=1 -DBUILD_CURL_EXE=0 -DENABLE_UNICODE=1 \
            -DUSE_WIN32_IDN=1 -DCURL_USE_{LIBPSL,LIBSSH2}=0 -DCURL_ZLIB=OFF -DENABLE_MANUAL=0 \
            -DCURL_CA_{BUNDLE,PATH}=none -DCMAKE_UNITY_BUILD=0 -DPICKY_COMPILER=0
        pkg_config_file libcurl -DCURL_STATICLIB '-lcurl -lws2_32 -lcrypt32 -lbcrypt -lnormaliz'
    fi
}

# Its own installation would build the shared library too.
build_check() {
    cmake_configure -DCHECK_ENABLE_TESTS=0
    cmake --build out --target check
    cp out/src/libcheck.a "$prefix/lib"
    cp out/src/check.h out/check_stdint.h "$prefix/include"
    pkg_config_file check '' '-lcheck -lpthread'
}

# Debian's fixes do not compile under its CMake files. All of these processors are little-endian.
build_expat() {
    local random=HAVE_GETRANDOM
    [ "$system" = linux ] || random=HAVE_ARC4RANDOM_BUF
    [ "$system" != windows ] || random=XML_STATIC # it knows Windows' own
    printf '#define %s\n' 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' {XML_{DTD,GE,NS},$random}\ 1 \
        >expat/lib/expat_config.h
    CFLAGS="$CFLAGS -Iexpat/lib" with_cc expat 'expat/lib/expat.h expat/lib/expat_external.h' '' \
        'expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c'
}
