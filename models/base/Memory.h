#pragma once

namespace pipewright {

/// Has large blocks go back to the system once they are freed. By default, glibc comes to keep
/// them for each thread that has sorted a large table.
void returnFreedMemory();

} // namespace pipewright
