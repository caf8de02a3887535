set groups {}
for {set i 0} {$i < 20000} {incr i} {
    dict lappend groups [expr {$i * 7919 % 503}] [string repeat ab [expr {$i % 41}]]$i
}
set packed [zlib compress [join [lsort [dict values $groups]] ,]]
puts [zlib crc32 [zlib decompress $packed]]
