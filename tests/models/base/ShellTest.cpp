#include "models/base/Shell.h"
#include "tests/support/Suite.h"

#include <QProcess>

namespace pipewright::test {

class ShellTest : public QObject
{
    Q_OBJECT

private slots:
    void everyWordReachesTheProgramAsItIs()
    {
        QStringList words{"",    "=a",    "~",        "$(exit 3)", "`exit 3`",
                          "a\\", "'\\''", "ü “x” 😀", "a\n\n"};
        for (char16_t code = 1; code < 128; ++code)
            words << QString(QChar(code));
        const QString line = shellLine(QStringList{"printf", "%s\\000"} + words, Shell::Posix);
        QVERIFY(!line.contains(QRegularExpression(R"([\x01-\x09\x0b-\x1f\x7f])")));
        for (const char *program : {"sh", "bash"}) {
            QProcess shell;
            shell.start(program, {});
            shell.write(line.toUtf8());
            shell.closeWriteChannel();
            QVERIFY(shell.waitForFinished());
            QCOMPARE(shell.readAllStandardOutput(), words.join(QChar(0)).toUtf8() + '\0');
        }
    }

    void powerShellExpandsNothingAndDropsNoQuote()
    {
        QCOMPARE(shellLine({"p", "--off", "@S/a", "--text=$x `y “z”\n"}, Shell::PowerShell),
                 "& p --off \"@S/a\" \"--text=`$x ``y `“z`”$([char]10)\"");
        QCOMPARE(
            shellLine({"p", "A.\"b\""}, Shell::PowerShell),
            "if ($PSNativeCommandArgumentPassing -in 'Standard','Windows') { & p \"A.`\"b`\"\" } else { throw 'This command needs PowerShell 7.3 or later.' }");
        QVERIFY(shellLine({"p", ""}, Shell::PowerShell).startsWith("if ("));
    }
};

PIPEWRIGHT_TEST(ShellTest)

} // namespace pipewright::test

#include "ShellTest.moc"
