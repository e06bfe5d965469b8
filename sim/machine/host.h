#pragma once

// The host: the actor that launches each stage, in turn or when a controller calls for it, and collects it. `data` is
// the Machine.
void host_run(void *data);
