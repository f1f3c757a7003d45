#include "ui/shell/ThemeMenu.h"

#include "ui/shell/ChoiceMenu.h"
#include "ui/shell/SystemTheme.h"

#include <QSettings>

namespace pipewright {
namespace {

/// What the desktop said last time, so that a start does not flash the other theme.
constexpr auto systemThemeKey = "window/systemTheme";

/// In the order of ThemeChoice.
ChoiceSetting themeSetting()
{
    return {"theme",
            {{"system", QMenu::tr("&System")},
             {"light", QMenu::tr("&Light")},
             {"dark", QMenu::tr("&Dark")}}};
}

} // namespace

void applySavedTheme(const QSettings &settings)
{
    const auto chosen = ThemeChoice(themeSetting().chosenIn(settings));
    applyTheme(chosen == ThemeChoice::System ? ThemeChoice(settings.value(systemThemeKey).toInt())
                                             : chosen);
}

void addThemeMenu(QMenu *parent, QSettings &settings)
{
    QMenu *menu = themeSetting().addMenu(parent, QMenu::tr("&Theme"), settings,
                                         [&settings] { applySavedTheme(settings); });
    QObject::connect(new SystemTheme(menu), &SystemTheme::reported, menu,
                     [&settings](ThemeChoice theme) {
                         if (settings.value(systemThemeKey).toInt() == int(theme))
                             return;
                         settings.setValue(systemThemeKey, int(theme));
                         applySavedTheme(settings);
                     });
}

} // namespace pipewright
