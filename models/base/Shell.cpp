#include "models/base/Shell.h"

#include <QRegularExpression>

#include <algorithm>

namespace pipewright {
namespace {

/// A terminal would act on these as they are pasted.
bool isKeystroke(QChar character)
{
    return (character < u' ' && character != u'\n') || character == u'\x7f';
}

QString posixWord(const QString &text)
{
    static const QRegularExpression plain(R"(\A(?!=)[A-Za-z0-9_./:=@-]+\z)");
    if (text.contains(plain))
        return text;
    QString word = "'";
    for (const QChar character : text) {
        if (character == u'\'')
            word += R"('\'')";
        else if (isKeystroke(character))
            word += QString::asprintf(R"x('"$(printf '\%03o')"')x", unsigned{character.unicode()});
        else
            word += character;
    }
    return word + u'\'';
}

QString powerShellWord(const QString &text)
{
    // A bare word that starts with a dash is split at a dot or a colon.
    static const QRegularExpression plain(R"(\A(--[a-z][a-z-]*|[A-Za-z][A-Za-z0-9_.-]*)\z)");
    if (text.contains(plain))
        return text;
    QString word = "\"";
    for (const QChar character : text) {
        if (character < u' ' || character == u'\x7f')
            word += QString("$([char]%1)").arg(int{character.unicode()});
        else if (QStringView(u"\"`$“”„").contains(character)) // curly quotes close a string too
            word += QString(u'`') + character;
        else
            word += character;
    }
    return word + u'"';
}

} // namespace

QString shellLine(const QStringList &words, Shell shell)
{
    QStringList quoted;
    for (const QString &word : words)
        quoted << (shell == Shell::Posix ? posixWord(word) : powerShellWord(word));
    if (shell == Shell::Posix)
        return quoted.join(u' ');

    // cmd.exe, which quotes otherwise, refuses a line that starts with & or is this `if`.
    const QString line = "& " + quoted.join(u' ');
    // Older versions drop these, so that "orders" would name ORDERS.
    const bool needsExactPassing = std::ranges::any_of(words, [](const QString &word) {
        return word.isEmpty() || word.contains(u'"') || word.endsWith(u'\\');
    });
    return needsExactPassing
               ? "if ($PSNativeCommandArgumentPassing -in 'Standard','Windows') { " + line
                     + " } else { throw 'This command needs PowerShell 7.3 or later.' }"
               : line;
}

} // namespace pipewright
