"""Jobs in Redis Streams. Every change is one Lua script in lua/, so a kill leaves no step half done."""
