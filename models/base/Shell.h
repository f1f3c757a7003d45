#pragma once

#include <QStringList>

namespace pipewright {

enum class Shell { Posix, PowerShell };

#ifdef Q_OS_WIN
constexpr Shell localShell = Shell::PowerShell;
#else
constexpr Shell localShell = Shell::Posix;
#endif

/// Text to paste, which runs the first word with the others as its arguments, each as it is.
QString shellLine(const QStringList &words, Shell shell);

} // namespace pipewright
