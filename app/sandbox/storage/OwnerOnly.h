#pragma once

#include <QFileDevice>

namespace pipewright::sandbox {

/// Shuts everyone but the current user out of an open file.
bool makeOwnerOnly(QFileDevice &file);

} // namespace pipewright::sandbox
