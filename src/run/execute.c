#include "run/execute.h"

#include "run/isolate.h"

tenon_result tenon_execute(tenon_call *call) {
    if (tenon_should_stop(call))
        return call->stop ? tenon_stopped(call) : tenon_call_timeout(call, "its turn");
    tenon_result result =
        call->tool->run == TENON_ISOLATED ? tenon_isolate(call) : tenon_call_run(call);
    bool stands = tenon_call_is_later(call) || tenon_clock() < tenon_call_deadline(call);
    return stands ? result : tenon_call_timeout(call, NULL);
}
