#include "os/guest.h"

atomic_bool tenon_is_guest;
