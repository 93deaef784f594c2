; The installer's own texts. All but the English are model-translated.

!insertmacro MUI_LANGUAGE English
LangString Welcome ${LANG_ENGLISH} "This installs ScaleLab for you alone, and needs no administrator's rights.$\n$\nIt adds ScaleLab to the Start menu, and to “Open with” for tables. An older version is replaced, and your settings are kept."
LangString StillOpen ${LANG_ENGLISH} "ScaleLab is still open. Close all its windows, and then try again."
LangString TooOld ${LANG_ENGLISH} "ScaleLab needs 64-bit Windows 10, version 1809, or later."
LangString Table ${LANG_ENGLISH} "Table"
LangString Forget ${LANG_ENGLISH} "Also delete your ScaleLab settings, and the work that it remembers on each file?$\n$\nYour tables and saved recipes stay in either case."

!insertmacro MUI_LANGUAGE French
LangString Welcome ${LANG_FRENCH} "Ceci installe ScaleLab pour vous uniquement, sans droits d’administrateur.$\n$\nScaleLab est ajouté au menu Démarrer, et à « Ouvrir avec » pour les tableaux. Une version plus ancienne est remplacée, et vos réglages sont conservés."
LangString StillOpen ${LANG_FRENCH} "ScaleLab est encore ouvert. Fermez toutes ses fenêtres, puis réessayez."
LangString TooOld ${LANG_FRENCH} "ScaleLab nécessite Windows 10 version 1809 ou ultérieure, en 64 bits."
LangString Table ${LANG_FRENCH} "Tableau"
LangString Forget ${LANG_FRENCH} "Supprimer aussi vos réglages de ScaleLab, et le travail mémorisé pour chaque fichier ?$\n$\nVos tableaux et vos recettes enregistrées restent dans les deux cas."

!insertmacro MUI_LANGUAGE Bulgarian
LangString Welcome ${LANG_BULGARIAN} "Това инсталира ScaleLab само за вас и не изисква администраторски права.$\n$\nScaleLab се добавя в менюто „Старт“ и в „Отваряне с“ за таблици. По-стара версия се заменя, а настройките ви се запазват."
LangString StillOpen ${LANG_BULGARIAN} "ScaleLab все още е отворен. Затворете всичките му прозорци и опитайте отново."
LangString TooOld ${LANG_BULGARIAN} "ScaleLab изисква 64-битов Windows 10, версия 1809, или по-нов."
LangString Table ${LANG_BULGARIAN} "Таблица"
LangString Forget ${LANG_BULGARIAN} "Да се изтрият ли и настройките ви в ScaleLab, и запомнената работа по всеки файл?$\n$\nТаблиците и запазените ви рецепти остават и в двата случая."

!insertmacro MUI_LANGUAGE Farsi
LangString Welcome ${LANG_FARSI} "این برنامه ScaleLab را تنها برای شما نصب می‌کند و به دسترسی مدیر نیاز ندارد.$\n$\nبرنامه به منوی شروع، و برای جدول‌ها به «باز کردن با» افزوده می‌شود. نسخهٔ قدیمی‌تر جایگزین می‌شود و تنظیم‌های شما می‌ماند."
LangString StillOpen ${LANG_FARSI} "برنامهٔ ScaleLab هنوز باز است. همهٔ پنجره‌هایش را ببندید و دوباره تلاش کنید."
LangString TooOld ${LANG_FARSI} "برنامهٔ ScaleLab به ویندوز 10 نسخهٔ 1809 یا جدیدتر، از نوع 64 بیتی، نیاز دارد."
LangString Table ${LANG_FARSI} "جدول"
LangString Forget ${LANG_FARSI} "تنظیم‌های شما در ScaleLab و کاری که برای هر فایل به یاد دارد هم پاک شود؟$\n$\nجدول‌ها و دستورهای ذخیره‌شدهٔ شما در هر حال می‌مانند."

!insertmacro MUI_LANGUAGE Vietnamese
LangString Welcome ${LANG_VIETNAMESE} "Trình này cài ScaleLab cho riêng bạn và không cần quyền quản trị.$\n$\nScaleLab được thêm vào menu Bắt đầu, và vào “Mở bằng” cho các bảng. Phiên bản cũ hơn sẽ được thay thế, còn các thiết lập của bạn được giữ nguyên."
LangString StillOpen ${LANG_VIETNAMESE} "ScaleLab vẫn đang mở. Hãy đóng mọi cửa sổ của nó rồi thử lại."
LangString TooOld ${LANG_VIETNAMESE} "ScaleLab cần Windows 10 64-bit, phiên bản 1809 trở lên."
LangString Table ${LANG_VIETNAMESE} "Bảng"
LangString Forget ${LANG_VIETNAMESE} "Xóa cả các thiết lập ScaleLab của bạn và phần việc đã ghi nhớ cho từng tệp?$\n$\nCác bảng và quy trình đã lưu của bạn vẫn còn trong cả hai trường hợp."
